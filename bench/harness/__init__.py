"""Measures bbxp, alone and beside its peers. bench/run starts it."""
