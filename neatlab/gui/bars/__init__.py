"""The menu bar, the toolbar and the status bar."""
