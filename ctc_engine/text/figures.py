"""The figures that can be drawn, each with its caption."""

CLASSIFICATION_FIGURES = {
    "composites": "Each type's mean map (lines), its anomaly (shading) and its share of the days.",
    "frequency": "Each type's share of the days, and their number.",
    "seasonality": "Each type's share of the days of each month and season.",
    "calendar": "The type of each day. Days without a type are blank.",
    "spells": "Spells of one type by class of length, and each type's mean spell.",
    "transitions": "Where each type goes when it ends: the share of its changes (numbers), and their count "
    "against chance (shading). Framed cells are significant.",
    "score_correlations": "Correlations between the rotated score maps, with each one's share of variance.",
    "eofs": "Each EOF's pattern, its share of the variance, and the standard deviation s of its component.",
    "scree": "Each EOF's share of the variance. Those whose error bars overlap may be mixtures.",
    "indices": "Each regime's index, drawn thick during its life cycles, above the type of each day.",
}

RUN_FIGURES = {
    "probabilities": "Each type's probability by day, stacked, beside its usual frequency.",
    "plume": "Each regime's index in each member, after the analyses that lead up to the run.",
}

EVALUATION_FIGURES = {
    "region": "The classified domain, and the boxes in which surface weather is read.",
    "edr_pcr": "EDR and PCR. Where runs were kept, bars give their mean and one standard deviation.",
    "metrics_by_k": "The internal metrics against the number of types.",
    "choice_of_k": "k-means' types against red noise's, and their dip. A dotted line marks a recommended k.",
    "score_correlations": "Correlations between the rotated score maps, with each one's share of variance.",
    "spells": "Spells of one type by class of length, with the mean length.",
    "seasonality": "Each type's share of each season's days (each month's, in a lone season). V is Cramér's.",
    "boxplots": "Surface weather by type: median, quartiles, whiskers to 1.5 box lengths, mean (dot) and "
    "extremes (triangles). Above each box are its days, and for rain its mean as a share of normal.",
    "stability_coarsen": "Where each type's days go after a refit on a coarser grid.",
    "stability_every": "Where each type's days go after a refit on fewer days.",
    "agreement": "The share of each type's days that fall in each type of another classification.",
    "similarity": "The adjusted Rand index between each pair of classifications.",
}

SKILL_FIGURES = {
    "skill": "Brier skill by lead, against each reference, with its 95% interval. Above 0 is better.",
    "reliability": "How often a type occurred, by its probability. A dot's area is its share of the cases.",
}
LAMB_FIGURES = {
    "frequency": "Each type's share of the days, and its mean over the area. Grey points have no type.",
    "gales": "The share of the days with a gale index above 30, and its mean over the area.",
}
