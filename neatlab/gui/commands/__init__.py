"""What the menus and buttons do when that takes a file, a question or slow work."""
