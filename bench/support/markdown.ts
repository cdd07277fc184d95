export function printTable(header: readonly string[], rows: readonly (readonly (string | number)[])[]): void {
  for (const cells of [header, header.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
  console.log();
}
