// Prints results as Markdown tables.

/** @param {(string | number)[]} cells */
export const printRow = (...cells) => console.log(`| ${cells.map((cell) => (typeof cell === "number" ? formatNumber(cell) : cell)).join(" | ")} |`);

/** @param {string} title @param {string[]} columns */
export function printHeader(title, ...columns) {
  console.log(`\n### ${title}\n`);
  printRow(...columns);
  console.log(`|${"---|".repeat(columns.length)}`);
}

/** @param {number} number */
export const formatNumber = (number) => (Number.isNaN(number) ? "" : number.toLocaleString("en", { maximumFractionDigits: number < 20 ? 1 : 0 }));

/** @param {number[]} numbers */
export const computeMedian = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
