"""In this game a cart balances two poles, after Stanley and Miikkulainen (2002)."""
