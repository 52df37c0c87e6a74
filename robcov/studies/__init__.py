"""Files and services in, a prepared samples × genes table and gene sets out."""
