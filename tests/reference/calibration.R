# Writes calibration.json. Run it from this folder.
suppressMessages({library(sandwich); library(jsonlite)})
tight <- list(epsilon = 1e-14, maxit = 100)
set.seed(1)
group <- rep(1:30, each = 8)
z <- rnorm(240) + rnorm(30)[group]
y <- rbinom(240, 1, plogis(z - 1 + rnorm(30)[group]))
p <- signif(plogis(2 * z - 0.5), 6)

wald <- function(fit, variance, quantile) {
  last <- length(coef(fit))
  unname(coef(fit)[last] + c(0, -1, 1) * quantile * sqrt(variance[last, last]))
}
measures <- function(p, cluster = NULL) {
  slope <- glm(y ~ qlogis(p), binomial, control = tight)
  intercept <- glm(y ~ offset(qlogis(p)), binomial, control = tight)
  ratio <- glm(y ~ offset(log(p)), poisson, control = tight)
  if (is.null(cluster)) {
    q <- qnorm(0.975)
    v <- list(vcov(slope), vcov(intercept), sandwich(ratio))
  } else {
    q <- qt(0.975, length(unique(cluster)) - 1)
    v <- lapply(list(slope, intercept, ratio), vcovCL, cluster = cluster)
  }
  list(calibration_slope = wald(slope, v[[1]], q), calibration_intercept = wald(intercept, v[[2]], q),
       observed_over_expected = exp(wald(ratio, v[[3]], q)))
}
# Rounded to tenths, some probabilities are exactly 0 or 1.
tenths <- round(p, 1)
# Platt's fit, with his targets, to the margins z.
targets <- ifelse(y == 1, (sum(y) + 1) / (sum(y) + 2), 1 / (sum(1 - y) + 2))

write_json(list(
  y = y, p = p, group = group, margin = z, tenths = tenths,
  rows = measures(p), groups = measures(p, cluster = group),
  certain = measures(pmin(pmax(tenths, 0.001), 0.999))[1:2],
  platt = unname(fitted(glm(targets ~ z, quasibinomial, control = tight)))
), "calibration.json", digits = NA)
