// The screening kernel, in AssemblyScript. ../screening/interface.ts documents it.
import { GROUP_ROWS, PAIR_SHIFT, QUERY_WORDS } from "../screening/layout";

const VECTOR_BYTES: usize = <usize>GROUP_ROWS * 4;

function addProduct(sum: v128, left: v128, right: v128): v128 {
  return f32x4.add(sum, f32x4.mul(left, right));
}

/** One bit for each of 4 rows. */
function maskRejected(products: v128, norms: usize, threshold: v128, labels: usize, label: v128): i32 {
  const isFar = f32x4.ge(f32x4.sub(v128.load(norms), f32x4.add(products, products)), threshold);
  return i32x4.bitmask(v128.or(isFar, i32x4.eq(v128.load(labels), label)));
}

function appendPairs(
  output: usize,
  query: usize,
  row: i32,
  group: usize,
  labels: usize,
  sum0: v128,
  sum1: v128,
  sum2: v128,
  sum3: v128,
): usize {
  const firstPair = (load<i32>(query) << PAIR_SHIFT) + row;
  const threshold = v128.load32_splat(query, 4);
  const label = v128.load32_splat(query, 8);
  const rejected =
    inline.always(maskRejected(sum0, group, threshold, labels, label)) |
    (inline.always(maskRejected(sum1, group + 16, threshold, labels + 16, label)) << 4) |
    (inline.always(maskRejected(sum2, group + 32, threshold, labels + 32, label)) << 8) |
    (inline.always(maskRejected(sum3, group + 48, threshold, labels + 48, label)) << 12);
  let next = output;
  for (let accepted = rejected ^ 0xffff; accepted !== 0; accepted &= accepted - 1, next += 4)
    store<i32>(next, firstPair + ctz(accepted));
  return next;
}

export function screenPairs(
  coordinates: usize,
  queries: usize,
  queryCount: i32,
  tile: usize,
  labels: usize,
  rowCount: i32,
  columnCount: i32,
  output: usize,
): i32 {
  const rowBytes = (<usize>columnCount) << 2;
  const groupBytes = VECTOR_BYTES * <usize>(columnCount + 1);
  let next = output;
  for (let row = 0, group = tile; row < rowCount; row += GROUP_ROWS, group += groupBytes) {
    // Two queries share each load of the group.
    for (let query = 0; query < queryCount; query += 2) {
      const firstQuery = queries + <usize>query * <usize>QUERY_WORDS * 4;
      const secondQuery = query + 1 < queryCount ? firstQuery + <usize>QUERY_WORDS * 4 : firstQuery;
      let first = coordinates + <usize>load<i32>(firstQuery) * rowBytes;
      let second = coordinates + <usize>load<i32>(secondQuery) * rowBytes;
      let first0 = f32x4.splat(0);
      let first1 = first0;
      let first2 = first0;
      let first3 = first0;
      let second0 = first0;
      let second1 = first0;
      let second2 = first0;
      let second3 = first0;
      for (let column = group + VECTOR_BYTES; column < group + groupBytes; column += VECTOR_BYTES) {
        const firstCoordinate = v128.load32_splat(first);
        const secondCoordinate = v128.load32_splat(second);
        let values = v128.load(column);
        first0 = addProduct(first0, values, firstCoordinate);
        second0 = addProduct(second0, values, secondCoordinate);
        values = v128.load(column, 16);
        first1 = addProduct(first1, values, firstCoordinate);
        second1 = addProduct(second1, values, secondCoordinate);
        values = v128.load(column, 32);
        first2 = addProduct(first2, values, firstCoordinate);
        second2 = addProduct(second2, values, secondCoordinate);
        values = v128.load(column, 48);
        first3 = addProduct(first3, values, firstCoordinate);
        second3 = addProduct(second3, values, secondCoordinate);
        first += 4;
        second += 4;
      }
      const groupLabels = labels + ((<usize>row) << 2);
      next = inline.always(
        appendPairs(next, firstQuery, row, group, groupLabels, first0, first1, first2, first3),
      );
      if (secondQuery === firstQuery) break;
      next = inline.always(
        appendPairs(next, secondQuery, row, group, groupLabels, second0, second1, second2, second3),
      );
    }
  }
  return <i32>((next - output) >> 2);
}
