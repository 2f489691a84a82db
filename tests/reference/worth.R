# Writes worth.json. Run it from this folder.
suppressMessages({library(sandwich); library(jsonlite)})
set.seed(11)
n <- 203; capacity <- 30
shop <- sample(40, n, replace = TRUE)
z <- rnorm(n) + rnorm(40)[shop]
y <- rbinom(n, 1, plogis(-2 + 1.3 * z))
p <- pmin(pmax(round(plogis(-2 + 1.3 * z) * 20) / 20, 0.013), 0.987)  # Many ties.
amount <- round(10 + rexp(n, 1 / 40) * (1 + y))

# A tied row counts as the mean of the rows that it ties with.
fair <- ave(y, p)[order(-p)]
found <- cumsum(rep(fair, each = 10) / 10)[n * 1:10]

top <- sum(fair[1:capacity])
beta_interval <- function(k, size) c(qbeta(0.025, k, size - k + 1), qbeta(0.975, k + 1, size - k))
taken <- ave(as.numeric(rank(-p, ties.method = "first") <= capacity), p)
korn_graubard <- function(hit, weight) {
  kept <- data.frame(hit, weight, shop)[weight > 0, ]
  fit <- lm(hit ~ 1, kept, weights = weight)
  share <- unname(coef(fit)); size <- sum(weight); shops <- min(length(unique(kept$shop)), size)
  effective <- min(share * (1 - share) / vcovCL(fit, kept$shop, type = "HC0")[1], size) *
    (qt(0.975, size - 1) / qt(0.975, shops - 1))^2
  c(share, beta_interval(share * effective, effective))
}

# false_positive = 12, false_negative = amount, true_positive = 4, true_negative = -1
cost <- function(flag) ifelse(y == 1, ifelse(flag, 4, amount), ifelse(flag, 12, -1))
threshold <- 13 / (13 + mean(amount[y == 1] - 4))
own <- cost(p > threshold); nobody <- cost(rep(FALSE, n)); everybody <- cost(rep(TRUE, n))
saving <- (if (sum(nobody) < sum(everybody)) nobody else everybody) - own
total <- function(x, cluster, df)
  sum(x) + c(0, -1, 1) * n * qt(0.975, df) * sqrt(vcovCL(lm(x ~ 1), cluster)[1])

cuts <- c(0.02, 0.1, 0.25, 0.4)
benefit <- function(flag, t) (sum(flag & y) - sum(flag & !y) * t / (1 - t)) / n

write_json(list(
  data = list(shop = shop, y = y, p = p, amount = amount),
  share_found = found / sum(y), lift = diff(c(0, found)) / (n / 10) / mean(y),
  threshold = threshold, nobody = sum(nobody), everybody = sum(everybody),
  perfect = mean(cost(y == 1)),
  rows = list(
    precision = c(top / capacity, beta_interval(top, capacity)),
    recall = c(top / sum(y), beta_interval(top, sum(y))),
    # A score's degrees of freedom count only the rarer class.
    cost = total(own, 1:n, sum(y) - 1), saving = c(sum(saving), n * t.test(saving)$conf.int)),
  groups = list(
    precision = korn_graubard(y, taken), recall = korn_graubard(taken, y),
    cost = total(own, shop, length(unique(shop[y == 1])) - 1),
    saving = total(saving, shop, length(unique(shop)) - 1)),
  cuts = cuts, cost_at_cuts = sapply(cuts, function(t) mean(cost(p > t))),
  net_benefit = sapply(cuts, function(t) benefit(p > t, t)),
  treat_all = sapply(cuts, function(t) benefit(rep(TRUE, n), t))
), "worth.json", digits = NA, auto_unbox = TRUE)
