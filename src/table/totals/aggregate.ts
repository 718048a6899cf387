/** Running statistics of the finite values of some rows. */
export class Aggregate {
  count = 0;
  /** The number of nonzero values. */
  termCount = 0;
  sum = 0;
  absoluteSum = 0;
  min = Number.POSITIVE_INFINITY;
  max = Number.NEGATIVE_INFINITY;

  get mean(): number {
    return this.sum / this.count;
  }

  get maxMagnitude(): number {
    return Math.max(this.max, -this.min);
  }

  add(value: number): this {
    if (!Number.isFinite(value)) return this;
    this.count++;
    if (value !== 0) this.termCount++;
    this.sum += value;
    this.absoluteSum += Math.abs(value);
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
    return this;
  }

  addAll(values: ArrayLike<number>, start = 0, end = values.length): this {
    for (let row = start; row < end; row++) this.add(values[row]);
    return this;
  }

  clone(): Aggregate {
    return Object.assign(new Aggregate(), this);
  }
}
