"""The paragraphs that `explain = true` adds."""

MODELS = {
    "baseline": "It ignores the features and gives every row the same class. A model that cannot "
    "beat it has learned nothing useful.",
    "perceptron": "It adds up the features, each times a weight, and classifies by the sign. After "
    "each mistake in training it moves the weights toward the right answer. If no straight "
    "boundary divides the classes it never settles, and the order of the rows matters.",
    "naive_bayes": "It learns how each feature is spread within each class, then uses Bayes' rule. "
    "It treats the features as independent within a class, so related features are counted twice "
    "and its probabilities can be too sure.",
    "logistic": "It takes the log odds of a class to be a weighted sum of terms, and finds the "
    "weights that make the training labels most likely. Its boundary is straight unless it is "
    "given powers or interactions.",
    "linear": "It fits a line to an outcome coded 0 or 1, and cuts the fitted value at "
    "a threshold. "
    "The value can leave the range 0 to 1, so it is not a probability.",
    "tree": "It asks yes-or-no questions of one feature at a time, each chosen to leave the purest "
    "groups, and predicts from the training rows in the final group. Deep trees memorise noise.",
    "error_tree": "It splits the rows by whichever feature leaves the fewest mistakes, and repeats "
    "that within each branch. It stops when a split no longer pays.",
    "random_forest": "It averages many deep trees. Each sees a resample of the rows and, at each "
    "split, a random few features, so their mistakes partly cancel. A near-perfect training score "
    "is normal for a forest and says little.",
    "adaboost": "It fits small trees one after another, each time giving more weight to the rows "
    "that the last tree got wrong. The trees then vote, the more accurate ones with more say.",
    "gradient_boosting": "It adds small trees one after another, each correcting what the sum so "
    "far gets wrong. Smaller steps need more rounds but usually generalise better.",
    "knn": "It finds the training rows nearest to a new one and lets them vote. Few neighbours "
    "give a jagged boundary, and many give a smooth one.",
    "svm": "It seeks the boundary with the widest margin between the classes, paying a cost for "
    "each row that intrudes. A kernel lets the boundary curve. It gives no probabilities.",
    "lda": "It treats each class as a normal cloud with its own centre and a shared shape, which "
    "makes the boundaries straight.",
    "qda": "It treats each class as a normal cloud with its own centre and shape, which lets the "
    "boundaries curve but needs more rows.",
    "predictions": "It was fitted elsewhere, and only its predictions are known here.",
    "sklearn": "It comes from another library; the last table gives its name and settings.",
}

READING = {
    "comparison": "Other rows would have given other scores, so a lead may be luck. Each interval "
    "spans the differences that the data leave plausible. One that includes zero does not show "
    "that two models are equal, only that these rows cannot rank them. Its far end "
    "is the most that choosing the wrong one is likely to cost.",
    "scores": "Accuracy is the share of rows classified correctly. Precision is the share of rows "
    "called positive that are, recall is the share of positives found, and F1 combines the two. "
    "Log loss punishes confident mistakes. Judge a model by rows it did not learn from.",
    "folds": "Cross-validation cuts the training rows into folds, and scores each fold with a "
    "model fitted to the others or, in a split by time, to the earlier ones. The spread shows how "
    "much a single score can owe to luck.",
    "tuning": "A more flexible model tends to fit its training rows better, but past some point "
    "does worse on new ones. The validation curve finds that point without using the test rows.",
    "confusion": "Each row of a matrix is a true class and each column a prediction. Read along a "
    "row to see what became of that class. Mistakes of different kinds seldom cost the same.",
    "class_scores": "Sensitivity and specificity start from the truth: how many of a class were "
    "recognised? Predictive values start from the prediction: how often was it right? Kappa is 0 "
    "for chance agreement and 1 for no mistakes.",
    "threshold": "A probability becomes a decision at a threshold. Lowering it finds more of the "
    "positives and raises more false alarms.",
    "roc": "A curve that bows toward the top left ranks positives above negatives. The area under "
    "it, the AUC, is the chance that a random positive outranks a random negative.",
    "precision_recall": "Moving right finds more of the positives; the height is how many of the "
    "alarms are real. When positives are rare, this tells more than the ROC curve.",
    "calibration": "Of the rows given a probability of 0.7, about 70% should turn out that way. "
    "Dots below the diagonal mark probabilities that are too high.",
    "gains": "Sort the rows from the likeliest down, and act on the top ones. Lift is how many "
    "times more positives that finds than picking rows at random.",
    "net_benefit": "The threshold says how many false alarms one true find is worth. A model helps "
    "where its curve is above both treating everybody and treating nobody.",
    "worth": "A model pays only if it costs less than the two policies that need no model.",
    "characteristics": "A feature that differs between the classes may help to tell them apart.",
    "boundary": "A classifier divides the space of features into regions. The shape of the "
    "boundary shows what the model assumes: a straight line, a curve or a set of boxes.",
    "probability": "Pale areas are where a model is unsure. A probability is the model's estimate "
    "for one row, not a confidence interval, and it can be confidently wrong far from the data.",
    "importance": "Shuffling a feature breaks its link with the outcome. The more the score "
    "suffers, the more the model relied on it. That describes the model, and proves no cause.",
    "coefficients": "A coefficient is the change for one unit of its term, with the others held "
    "still. In a logistic regression, the odds ratio is what that unit multiplies the odds by. A "
    "large p-value means weak evidence, not no effect.",
    "deviance": "Deviance measures misfit, and adding a term can only lower it. The test asks "
    "whether the drop is larger than a useless term would give by chance.",
    "disagreement": "Rows that every model gets confidently wrong are worth a look. They may be "
    "mislabelled, or depend on something that the features leave out.",
    "effects": "Each curve shows how the average prediction moves when one feature is changed.",
    "learning_curve": "A wide gap between the curves is overfitting, which more rows can mend. If "
    "they meet at a poor score, the model or its features are too simple.",
    "subgroups": "A good overall score can hide a poor one for some group.",
    "periods": "A model is used on rows that come after those it learned from. A score that falls "
    "from one period to the next, by more than the intervals allow, says that it ages and will "
    "need refitting. A change in how common a class is can move a score too.",
    "drift": "A model knows only the kinds of row that it learned from. A feature that has shifted "
    "need not harm it, but is the first place to look when the test score falls short.",
    "data": "A score describes the rows that it comes from, and may not hold for others.",
    "scatter": "Where the classes overlap, no model that uses only these features can be "
    "always right.",
    "sigmoid": "Odds are p / (1 − p). Their logarithm can be any number, and the "
    "sigmoid undoes it.",
    "prediction": "Models can agree on the class and still differ in how sure they are.",
    "training": "Training error need not fall at every step, and test error need not follow it.",
    "tree": "To classify a row, start at the left and follow the rules that it satisfies.",
    "splits": "A greedy tree tries every feature and takes the split that leaves the "
    "fewest mistakes.",
    "curve": "The ticks are the rows, at 0 or 1. A good curve is high where the upper ticks are "
    "thick and the lower ones thin.",
    "distribution": "A feature helps to the extent that the classes' values of it do not overlap.",
    "parameters": "These numbers are the whole model: with Bayes' rule they give each prediction.",
    "bootstrap": "Drawing the rows again, with replacement, imitates collecting new data. The "
    "spread of the refitted values is a standard error that needs no formula.",
    "code": "The notebook that --to ipynb writes has this code, and makes X_train and y_train.",
    "pruning": "Charging a price λ for each leaf keeps only the branches that earn it. "
    "A very large "
    "λ leaves a single leaf.",
}
