"""Two poles on one cart, after Stanley and Miikkulainen (2002)."""
