/** The label of a row that has a missing value. */
export const MISSING_LABEL = -1;

/** The label of a complete row that belongs to no cluster. */
export const NOISE_LABEL = -2;
