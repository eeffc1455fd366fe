# Writes prcomp.json: R's PCA of its own USArrests and of a wide table. Run it in this folder.
fit <- function(table, scale) {
  found <- prcomp(table, scale. = scale)
  keep <- seq_len(min(nrow(table) - 1, ncol(table)))
  list(
    table = unname(table), scale = scale, variance = found$sdev[keep]^2,
    loadings = unname(found$rotation[, keep]), scores = unname(found$x[, keep])
  )
}
set.seed(1)
arrests <- as.matrix(USArrests)
fits <- list(
  tall = fit(arrests, FALSE), scaled = fit(arrests, TRUE),
  wide = fit(matrix(rpois(6 * 30, 3), 6), FALSE)
)
jsonlite::write_json(fits, "prcomp.json", digits = I(12), auto_unbox = TRUE)
