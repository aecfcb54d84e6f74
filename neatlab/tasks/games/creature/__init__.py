"""A creature of joints, bones and muscles learns to run and to jump."""
