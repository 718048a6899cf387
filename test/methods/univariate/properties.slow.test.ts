// The property tests again, with 12 times as many runs. The environment variable RUNS sets another factor and seed.
process.env.RUNS ??= "12";
await import("./kmeans.test.ts");
await import("./extremes.test.ts");
