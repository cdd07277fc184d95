import type { ComponentChildren, VNode } from 'preact';
import { FONT_FAMILY, GRID, INK, MUTED, PAPER } from './theme.ts';

const STYLE = `
body { margin: 0 auto; padding: 2rem 1.5rem 4rem; max-width: 72rem; background: ${PAPER}; color: ${INK}; font: 15px/1.5 ${FONT_FAMILY} }
h1, h2, p, dd, td { overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.7rem; line-height: 1.2 }
h2 { margin: 2.5rem 0 .75rem; padding-bottom: .3rem; border-bottom: 1px solid ${GRID}; font-size: 1.15rem }
header p, dt, th, .note { color: ${MUTED} }
header p { margin: .4rem 0 0 }
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)); gap: .75rem 1.5rem; margin: 1.5rem 0 }
dt, th { font-size: .8rem }
dd { margin: 0 }
table { width: 100%; margin: 1rem 0; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem 1rem .3rem 0; border-bottom: 1px solid ${GRID}; text-align: left; vertical-align: top }
.unbroken { white-space: nowrap }
.figure { max-width: 100%; height: auto; break-inside: avoid }
.figures { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 1rem; margin: 1rem 0 }
`;

/** Whatever a report holds, it runs no script and fetches nothing. */
const REPORT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

interface ReportPageProps {
  title: string;
  subtitle?: string;
  children: ComponentChildren;
}

/** A whole HTML page that needs no other file. */
export function ReportPage({ title, subtitle, children }: ReportPageProps): VNode {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content={REPORT_POLICY} />
        <title>{title}</title>
        <link rel="icon" href="data:," />
        <style>{STYLE}</style>
      </head>
      <body>
        <header>
          <h1>{title}</h1>
          {subtitle && <p>{subtitle}</p>}
        </header>
        <main>{children}</main>
      </body>
    </html>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** Figures side by side, wrapping as the page's width asks. */
export function Figures({ children }: { children: ComponentChildren }): VNode {
  return <div class="figures">{children}</div>;
}
