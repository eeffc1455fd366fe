"""What t-SNE keeps and what it does not, beside PCA."""
