"""Writes test/fixtures/reference/*.json: the answers of scipy, scikit-learn and R packages for examples/."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import scipy
import sklearn
from scipy import optimize, stats
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

ROOT = Path(__file__).resolve().parents[2]
CLASS_COUNTS = [2, 3, 5, 7, 9]
UNIVARIATE_DATASETS = {
    "county_unemployment": ("county_unemployment", "rate"),
    "country_populations": ("country_populations", "population"),
    "penguin_flippers": ("penguins", "flipper_length_mm"),
}


def read_example(name):
    return pd.read_csv(ROOT / "examples" / f"{name}.csv", float_precision="round_trip")


def run_r(**request):
    command = [Path(sys.executable).with_name("Rscript"), Path(__file__).with_name("answers.R")]
    output = subprocess.run(command, input=json.dumps(request), stdout=subprocess.PIPE, text=True, check=True).stdout
    return json.loads(output.replace('"Inf"', '"Infinity"').replace('"-Inf"', '"-Infinity"'))


def fit_weibull(values):
    """Solves the likelihood equation, since scipy's own fit stops at about 1e-5."""
    logs = np.log(values / values.max())
    shape = optimize.brentq(
        lambda a: np.average(logs, weights=np.exp(a * logs)) - 1 / a - logs.mean(), 1e-3, 1e3, xtol=1e-14
    )
    return shape, values.max() * np.exp(shape * logs).mean() ** (1 / shape)


def fit_distributions(values):
    logs = np.log(values)
    gamma_shape, _, gamma_scale = stats.gamma.fit(values, floc=0)
    weibull_shape, weibull_scale = fit_weibull(values)
    families = {
        "normal": ({"mean": values.mean(), "sd": values.std(ddof=1)}, stats.norm),
        "laplace": (dict(zip(["location", "scale"], stats.laplace.fit(values))), stats.laplace),
        "logistic": (dict(zip(["location", "scale"], stats.logistic.fit(values))), stats.logistic),
        "exponential": ({"scale": values.mean()}, lambda scale: stats.expon(0, scale)),
        "lognormal": (
            {"meanlog": logs.mean(), "sdlog": logs.std(ddof=1)},
            lambda mean, sd: stats.lognorm(sd, 0, np.exp(mean)),
        ),
        "gamma": ({"shape": gamma_shape, "scale": gamma_scale}, lambda shape, scale: stats.gamma(shape, 0, scale)),
        "weibull": (
            {"shape": weibull_shape, "scale": weibull_scale},
            lambda shape, scale: stats.weibull_min(shape, 0, scale),
        ),
    }
    return {
        family: {
            "params": parameters,
            "cuts": {k: create(*parameters.values()).ppf(np.arange(1, k) / k) for k in CLASS_COUNTS},
        }
        for family, (parameters, create) in families.items()
    }


def compute_breaks(example, column):
    values = read_example(example)[column].to_numpy(float)
    return {
        "example": example,
        "column": column,
        "n": len(values),
        "min": values.min(),
        "max": values.max(),
        **run_r(values=values.tolist(), ks=CLASS_COUNTS),
        "distributions": fit_distributions(values),
    }


def compute_clusters(example):
    table = read_example(example)
    truth = table.pop("species").to_numpy()
    k = len(set(truth))
    raw = table.to_numpy(float)
    scalings = {"raw": raw, "zscored": stats.zscore(raw, ddof=1)}
    kmeans = {name: KMeans(k, n_init=100, tol=0, random_state=0).fit(rows) for name, rows in scalings.items()}
    labels = kmeans["zscored"].labels_
    confusion = metrics.cluster.contingency_matrix(truth, labels)
    stored = {
        "labels": labels,
        "ari": metrics.adjusted_rand_score(truth, labels),
        "nmi": metrics.normalized_mutual_info_score(truth, labels),
        "misclassificationRate": 1 - confusion[optimize.linear_sum_assignment(-confusion)].sum() / len(truth),
    }
    answer = {"example": example, "n": len(raw), "k": k, "columns": list(table), "stored": stored}
    for name, rows in scalings.items():
        likelihoods = [len(rows) * GaussianMixture(k, random_state=seed).fit(rows).score(rows) for seed in range(20)]
        answer[name] = {
            "kmeans": {"bestInertia": kmeans[name].inertia_},
            "gmm": {"defaultMedianLogLikelihood": np.median(likelihoods)},
            "mclust": run_r(values=rows.tolist(), k=k, labels=truth.tolist()),
        }
        stored[name] = {
            "silhouette": metrics.silhouette_score(rows, labels),
            "calinskiHarabasz": metrics.calinski_harabasz_score(rows, labels),
            "daviesBouldin": metrics.davies_bouldin_score(rows, labels),
        }
    return answer


def compute_t_tests():
    def to_record(result, **samples):
        return {**samples, "t": result.statistic, "df": result.df, "p": result.pvalue}

    groups = [group.to_numpy() for _, group in read_example("iris").groupby("species")["sepal_width"]]
    return {
        "oneSample": [to_record(stats.ttest_1samp(x, 3), x=x, mu=3) for x in groups],
        "welch": [to_record(stats.ttest_ind(a, b, equal_var=False), a=a, b=b) for a, b in zip(groups, groups[1:])],
    }


def write_answers(name, **answers):
    versions = {"scipy": scipy.__version__, "scikit-learn": sklearn.__version__}
    text = json.dumps({"versions": versions, **answers}, default=lambda array: array.tolist(), allow_nan=False)
    (ROOT / "test/fixtures/reference" / f"{name}.json").write_text(text + "\n")


write_answers("breaks", datasets={name: compute_breaks(*source) for name, source in UNIVARIATE_DATASETS.items()})
write_answers(
    "clusters", datasets={name: compute_clusters(name) for name in ["iris", "penguins"]}, ttests=compute_t_tests()
)
