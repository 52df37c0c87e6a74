"""Groups of genes that vary together in the whole study. `overview.Modules` gathers what is known of them."""
