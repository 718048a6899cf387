"""Writes test/fixtures/reference/density.json: scikit-learn's and SciPy's answers for the example data.

Run from the repository root: python scripts/reference/density.py
"""

import json

import pandas
import scipy
import sklearn
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import DBSCAN, HDBSCAN

cases = []
for example in ["iris", "penguins"]:
    table = pandas.read_csv(f"examples/{example}.csv").drop(columns="species")
    standardized = ((table - table.mean()) / table.std()).to_numpy()

    def add_case(options, labels, **answers):
        cases.append({"example": example, "options": options, "labels": labels.tolist(), **answers})

    for metric, rows in [("euclidean", standardized), ("cosine", table.to_numpy())]:
        for min_size, min_samples in [(5, 1), (15, 15), (25, 5)]:
            fit = HDBSCAN(min_cluster_size=min_size, min_samples=min_samples, metric=metric, copy=True).fit(rows)
            options = {"method": "hdbscan", "metric": metric, "minSize": min_size, "minSamples": min_samples}
            add_case(options, fit.labels_, strengths=fit.probabilities_.round(4).tolist())
        for name in ["ward", "average", "complete", "single"][metric == "cosine" :]:
            merges = linkage(rows, name, metric=metric)
            options = {"method": "hierarchical", "metric": metric, "linkage": name, "k": 6}
            add_case(options, fcluster(merges, 6, "maxclust"), heights=merges[-20:, 2].tolist())
    add_case({"method": "dbscan", "epsilon": 0.6, "standardize": True}, DBSCAN(0.6).fit_predict(standardized))

with open("test/fixtures/reference/density.json", "w") as file:
    versions = {"scikit-learn": sklearn.__version__, "scipy": scipy.__version__}
    json.dump({"versions": versions, "cases": cases}, file, separators=(",", ":"))
