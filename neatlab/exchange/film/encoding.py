"""This module encodes frames as an MP4 file that any browser plays."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from PIL.Image import Image

from neatlab.core.errors import FileError

WIDTH, HEIGHT = 1280, 720
FRAMES_PER_SECOND = 30
# The limit on the bit rate keeps 45 seconds of any picture under 10 MB.
X264 = {
    "preset": "superfast",
    "crf": "22",
    "maxrate": "1600k",
    "bufsize": "3200k",
    "x264-params": "colorprim=bt709:transfer=bt709:colormatrix=bt709",
}


@contextmanager
def encoding(path: Path) -> Iterator[Callable[[Image], None]]:
    """Yield a function that adds a frame. An image that is added again must not have changed."""
    reformatter = VideoReformatter()
    last: tuple[Image, av.VideoFrame] | None = None
    count = 0

    def add(image: Image) -> None:
        nonlocal last, count
        if last is None or last[0] is not image:
            rgb = av.VideoFrame.from_numpy_buffer(np.asarray(image), "rgb24")
            yuv = reformatter.reformat(
                rgb,
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
            )
            last = image, yuv
        last[1].pts = count
        count += 1
        container.mux(stream.encode(last[1]))

    try:
        with av.open(str(path), "w", "mp4", options={"movflags": "faststart"}) as container:
            stream = container.add_stream("libx264", FRAMES_PER_SECOND, X264)
            assert isinstance(stream, av.VideoStream)
            stream.width, stream.height, stream.pix_fmt = WIDTH, HEIGHT, "yuv420p"
            yield add
            container.mux(stream.encode())
    except av.FFmpegError as error:
        raise FileError(f"Cannot write a film in {path.parent}: {error.strerror}.") from error
