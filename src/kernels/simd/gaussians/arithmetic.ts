export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

export function addSquare(sum: v128, y: v128): v128 {
  return addProduct(sum, y, y);
}
