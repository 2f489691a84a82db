# Writes inference.json. Run it from this folder.
suppressMessages({library(sandwich); library(rpart); library(jsonlite)})
tight <- list(epsilon = 1e-14)
schools <- read.csv("../cases/grouped-tests/d.csv")
clustered <- function(fit) unname(sqrt(diag(vcovCL(fit, cluster = schools$school))))
gappy <- glm(y ~ a + b, binomial, read.csv("../cases/filled-gaps/d.csv"), control = tight)
roads <- read.csv("../../data/speed.csv", stringsAsFactors = TRUE)
tree <- rpart(Speed ~ ., roads[1:800, ])

write_json(list(
  cluster_errors = list(logistic = clustered(glm(y ~ size, binomial, schools, control = tight)),
                        linear = clustered(lm(y ~ size, schools))),
  complete_rows = list(estimate = unname(coef(gappy)), p = unname(coef(summary(gappy))[, 4]),
                       deviance = anova(gappy)$`Resid. Dev`),
  rpart = list(leaves = sum(tree$frame$var == "<leaf>"),
               p_slow = unname(predict(tree, roads[801:1000, ])[, "slow"]))
), "inference.json", digits = NA, auto_unbox = TRUE)
