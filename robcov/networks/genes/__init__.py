"""Single genes and pairs: their partners, their roles, and what is known of them."""
