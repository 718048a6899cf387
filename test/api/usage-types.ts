// Compiled by types.slow.test.ts, and never run.
import {
  breaks,
  type Clustering,
  type ClusterOptions,
  cluster,
  clusterByGroup,
  clusterEachColumn,
  type Model,
  parseModel,
  predict,
} from "../../src/index.ts";

declare function expectType<Expected>(value: Expected): void;

interface Customer {
  spend: number;
  visits: number | null;
  plan: string;
}
declare const customers: Customer[];
declare const records: Record<string, unknown>[];
declare const names: string[];
declare const storedOptions: ClusterOptions;
const columns = { x: [1], y: [2] };

const fit = cluster(customers, { columns: ["spend", "visits"], method: "mixture", covariance: "full" });
expectType<number>(fit.centers[0][1]);
expectType<string | undefined>(fit.model.covariance);
expectType<Clustering>(fit);
expectType<Model>(fit.model);
expectType<Int32Array>(predict(parseModel("{}"), customers));
expectType<number>(cluster([[1, 2]]).centers[0][1]);
expectType<number>(cluster(columns).centers[0][1]);
expectType<number>(cluster([1, 2]).centers[0]);
expectType<number[]>(cluster([1, 2], { method: "quantile", probabilities: [0.5] }).cuts);
expectType<Int32Array>(predict(clusterEachColumn(columns).model, columns).x);
expectType<Int32Array>(
  predict(clusterByGroup(customers, { by: "plan", columns: ["spend"] }).model, customers),
);

cluster(customers, { columns: names });
cluster(customers, storedOptions);
cluster(records, { columns: ["anything"] });
cluster(JSON.parse("[]"), { columns: ["anything"] });
cluster(customers, {
  columns: ["spend"],
  categorical: ["plan"],
  weights: "visits",
  transform: { spend: "log" },
});
cluster(customers, { columns: ["spend"], weights: [1, 2] });
cluster(customers, { columns: [(row) => row.spend, "visits"], weights: (row) => row.spend });
cluster([1, 2], { method: "dbscan", epsilon: 1 });
breaks(customers, { columns: [(row) => row.spend], method: "quantile" });
breaks([1, 2], { cuts: [1] });

// @ts-expect-error: a misspelled column
cluster(customers, { columns: ["spend", "vists"] });
// @ts-expect-error: a misspelled column
cluster(columns, { columns: ["z"] });
// @ts-expect-error: a misspelled column of weights
cluster(customers, { columns: ["spend"], weights: "vists" });
// @ts-expect-error: a misspelled column of categories
cluster(customers, { columns: ["spend"], categorical: ["plans"] });
// @ts-expect-error: a misspelled column of groups
clusterByGroup(customers, { by: "plans", columns: ["spend"] });
// @ts-expect-error: a misspelled column
breaks(customers, { columns: ["spent"] });
// @ts-expect-error: an option of another method
cluster([1, 2], { method: "uniform", fuzziness: 2 });
// @ts-expect-error: a method that breaks lacks
breaks([1, 2], { method: "mixture" });
// @ts-expect-error: the center of one column is a number
cluster([1, 2]).centers[0][1].toFixed();
