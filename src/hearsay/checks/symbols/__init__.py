"""Claims in prose about a symbol or its parameters."""
