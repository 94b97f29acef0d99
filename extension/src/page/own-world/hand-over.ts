// Keeps an element for the agent's code that runs next, which takes it once. A piece of text stands for its element.

export default function handOver(node: Node, name: string) {
  const key = Symbol.for(name);
  const take = () => {
    Reflect.deleteProperty(globalThis, key);
    return node.nodeType === node.TEXT_NODE ? (node.parentElement ?? node) : node;
  };
  Reflect.defineProperty(globalThis, key, { value: take, configurable: true });
}
