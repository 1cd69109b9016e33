// The functions that the core borrows from JavaScript, which has the Unicode tables and a regular expression engine.

// biome-ignore lint/suspicious/noExplicitAny: the core has checked the arguments against the function's signature
export const builtIns: Record<string, (...args: any[]) => unknown> = {
  upper: (text: string) => text.toUpperCase(),
  lower: (text: string) => text.toLowerCase(),
};
