# Writes more.json. Run it from this folder.
suppressMessages({library(MASS); library(glmnet); library(e1071); library(jsonlite)})
iris <- read.csv("iris_split.csv", stringsAsFactors = TRUE)
train <- iris[1:100, ]; test <- iris[101:150, ]
sepals <- Species ~ Sepal.Length + Sepal.Width

cars <- transform(mtcars, cyl = factor(cyl), vs = factor(vs))
x <- as.matrix(mtcars[c("mpg", "hp", "wt", "qsec")])
shrunk <- function(alpha)
  as.vector(coef(glmnet(x, mtcars$am, "binomial", alpha = alpha, lambda = 0.05, thresh = 1e-14)))

ships <- transform(read.csv("../../data/titanic.csv"), Pclass = factor(Pclass))
ships <- ships[!is.na(ships$Age), ]
formula_case <- function(terms) {
  rhs <- sub("(\\w+)\\^2", "I(\\1^2)", terms)
  fit <- glm(reformulate(rhs, "Survived"), binomial, ships, control = list(epsilon = 1e-14))
  list(terms = I(terms), names = names(coef(fit)), estimates = unname(coef(fit)),
       deviances = anova(fit)$`Resid. Dev`)
}

# Tango's interval from its definition, with the constrained likelihood maximised numerically.
tango <- function(wins, losses, n) {
  z <- function(d) {
    likelihood <- function(q) sum(c(wins, losses, n - wins - losses) * log(c(q + d, q, 1 - 2 * q - d)))
    q <- optimize(likelihood, c(max(0, -d), (1 - d) / 2), maximum = TRUE, tol = 1e-12)$maximum
    (wins - losses - n * d) / sqrt(n * (2 * q + d * (1 - d)))
  }
  d <- (wins - losses) / n
  fewer <- min(wins, losses)
  list(wins = wins, losses = losses, n = n,
       mid_p = min(1, 2 * pbinom(fewer, wins + losses, 0.5) - dbinom(fewer, wins + losses, 0.5)),
       low = uniroot(function(d) z(d) - qnorm(0.975), c(-0.999, d - 1e-6), tol = 1e-12)$root,
       high = uniroot(function(d) z(d) + qnorm(0.975), c(d + 1e-6, 0.999), tol = 1e-12)$root)
}

p <- c(0.04, 0.001, NA, 0.03, 0.5, 0.03)
write_json(list(
  lda = unname(predict(lda(sepals, train), test)$posterior),
  qda = unname(predict(qda(sepals, train), test)$posterior),
  svm = as.character(predict(svm(sepals, train), test)),
  cars = list(data = as.list(mtcars[c(colnames(x), "am")]), ridge = shrunk(0), lasso = shrunk(1)),
  formulas = lapply(list(c("Sex", "Pclass", "Age", "Age^2", "Sex:Pclass"), c("Age:Sex", "Fare"),
                         c("Pclass", "Sex:Pclass"), "Age*Sex*Pclass"), formula_case),
  tango = list(tango(7, 0, 200), tango(1, 7, 21), tango(2, 3, 89), tango(0, 0, 50), tango(30, 12, 400)),
  holm = list(p = p, adjusted = p.adjust(p, "holm"))
), "more.json", digits = NA, auto_unbox = TRUE, na = "null")
