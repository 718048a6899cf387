# Called by generate.py. Reads a request as JSON on stdin, and writes the answers of the R packages as JSON.
suppressPackageStartupMessages(library(mclust))
request <- jsonlite::fromJSON(file("stdin"))
x <- request$values
map_k <- function(compute) setNames(lapply(request$ks, compute), request$ks)

compute_ckmeans <- function(k) {
  fit <- Ckmeans.1d.dp::Ckmeans.1d.dp(x, k)
  classes <- unname(split(x, fit$cluster))
  list(sizes = fit$size, lower = sapply(classes, min), upper = sapply(classes, max),
       totWithinssExact = sum(sapply(classes, function(values) sum((values - mean(values))^2))))
}
compute_breaks <- function(style, ...) suppressWarnings(classInt::classIntervals(x, style = style, ...)$brks)

answer <- if (is.matrix(x)) {
  fit <- Mclust(x, G = request$k, verbose = FALSE)
  list(model = fit$modelName, logLikelihood = fit$loglik, ari = adjustedRandIndex(fit$classification, request$labels))
} else {
  styles <- c("equal", "quantile", "pretty", "sd", "maximum")
  by_k <- sapply(styles, function(style) map_k(function(k) compute_breaks(style, n = k)), simplify = FALSE)
  list(ckmeans = map_k(compute_ckmeans),
       classInt = c(by_k, list(headtails = compute_breaks("headtails"), box = compute_breaks("box"))))
}
cat(jsonlite::toJSON(answer, auto_unbox = TRUE, digits = I(17)))
