/** The display name of each method in the paper's study. */
export const STUDY_METHOD_NAMES = { kmeans: "K-means", normal: "Normal", uniform: "Uniform" };
