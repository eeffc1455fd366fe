"""What PCA does, on two variables that can be drawn."""
