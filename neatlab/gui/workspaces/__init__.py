"""Where the panes lie in each workspace, and the docks that hold them."""
