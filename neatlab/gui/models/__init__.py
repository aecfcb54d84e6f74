"""The state that the window shows, and the threads and processes behind it."""
