export function keepLatest<T>(items: T[], item: T, most: number): void {
  if (items.push(item) > most) items.shift();
}
