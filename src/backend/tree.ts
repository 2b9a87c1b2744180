import type { Tensor } from "./ops.js";

/** Tensors nested in arrays and plain objects: the form of a graph's inputs and outputs. */
export type Tree<Leaf = Tensor> = Leaf | Tree<Leaf>[] | { [key: string]: Tree<Leaf> };

/** Maps every leaf, which is any class instance. A leaf's path looks like `cache.0.keys`. */
export function mapTree<From, To>(
  tree: Tree<From>,
  convert: (leaf: From, path: string) => To,
  path: string = "",
): Tree<To> {
  const descend = (branch: Tree<From>, key: string | number): Tree<To> =>
    mapTree(branch, convert, path ? `${path}.${key}` : `${key}`);
  if (Array.isArray(tree)) return tree.map(descend);
  if (Object.getPrototypeOf(tree) !== Object.prototype) return convert(tree as From, path);
  const branches = Object.entries(tree as Record<string, Tree<From>>);
  return Object.fromEntries(branches.map(([key, branch]) => [key, descend(branch, key)]));
}

/** The leaves by their paths. */
export function leavesOf<Leaf>(tree: Tree<Leaf>): Map<string, Leaf> {
  const leaves = new Map<string, Leaf>();
  mapTree(tree, (leaf: Leaf, path) => leaves.set(path, leaf));
  return leaves;
}
