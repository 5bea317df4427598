export function Price({ cents }: { cents: number }) {
  return <span className="font-bold">{(cents / 100).toFixed(2)}</span>;
}
