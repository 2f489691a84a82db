# Rscript tests/reference/verdict.R > tests/reference/verdict.json
# The verdict's rule on four models' predictions, and the intervals of the headline scores.
set.seed(11)
n <- 300
z <- rnorm(n, -0.4, 1.8)
y <- rbinom(n, 1, plogis(z))
group <- rep(1:60, each = 5)
p <- sapply(c(a = 0.3, b = 0.45, c = 0.6, d = 2.5), function(s) round(plogis(z + rnorm(n, 0, s)), 4))
loss <- (p - y)^2
level <- 1 - 2 * 0.05 / 3
pairs <- combn(colnames(p), 2, simplify = FALSE)
brier <- lapply(pairs, function(k) {
  test <- t.test(loss[, k[1]], loss[, k[2]], paired = TRUE, conf.level = level)
  gap <- loss[, k[1]] - loss[, k[2]]
  se <- sqrt(sandwich::vcovCL(lm(gap ~ 1), cluster = group)[1, 1])
  list(a = k[1], b = k[2], interval = test$conf.int, p = test$p.value,
       grouped = mean(gap) + c(-1, 1) * qt((1 + level) / 2, 59) * se)
})
right <- (p > 0.5) == y
said <- p[, "a"] > 0.5
exact <- function(hits) binom.test(sum(hits), length(hits))$conf.int
cat(jsonlite::toJSON(list(
  table = data.frame(y, group, p),
  brier = brier,
  baseline_brier = mean((mean(y) - y)^2),
  mcnemar_a_d = mcnemar.test(right[, "a"], right[, "d"], correct = FALSE)$p.value,
  intervals = list(recall = exact(said[y == 1]), specificity = exact(!said[y == 0]),
                   precision = exact(y[said] == 1), npv = exact(y[!said] == 0)),
  quartiles = tapply(p[, "a"], y, quantile, c(0.25, 0.5, 0.75), names = FALSE, simplify = FALSE)[["1"]]
), dataframe = "columns", auto_unbox = TRUE, digits = NA))
