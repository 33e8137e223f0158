import type { Row } from './measure.ts';

export const HEADER = '| Work | Measured | Against | Result | Goal |\n|---|--:|--:|--:|--:|';

export const isMet = ({ ratio, goal }: Row): boolean | null => (goal === null ? null : ratio <= goal);

function figure(value: number): string {
  const digits = Math.abs(value) < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return value.toLocaleString('en', digits);
}

/** One line of a Markdown table. */
export function lineOf(row: Row): string {
  const { work, value, unit, floor, floorIs, ratio, goal } = row;
  const isShare = unit === 'calls';
  const sign = floor === null || isShare ? '' : floorIs === 'U' ? ' U' : '×';
  const against = isShare ? `${floor} ${floorIs}` : `${floorIs}: ${figure(floor ?? 0)} ${unit}`;
  const result = `${figure(ratio)}${sign}`;
  const cells = [
    work,
    `${figure(value)} ${unit}`,
    floor === null ? '' : against,
    isMet(row) === false ? `**${result}, missed**` : result,
    goal === null ? '' : `≤ ${figure(goal)}${sign}`,
  ];
  return `| ${cells.join(' | ')} |`;
}
