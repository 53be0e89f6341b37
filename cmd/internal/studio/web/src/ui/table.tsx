import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { arrow } from "./drag";
import { clamp } from "./numbers";

const rowHeight = 26;

export interface Column<Row> {
  title: string;
  /** A CSS grid track. */
  width: string;
  numeric?: boolean;
  cell: (row: Row) => ComponentChildren;
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  empty: string;
  rowClass?: (row: Row) => string;
  isChosen?: (row: Row) => boolean;
  onChoose?: (row: Row) => void;
  /** Keeps the last row in view, until the reader scrolls away from it. */
  follow?: boolean;
}

/** A table that makes elements only for the rows in view, so that thousands cost no more than a dozen. */
export function Table<Row>({ label, columns, rows, empty, rowClass, isChosen, onChoose, follow }: Props<Row>): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const atEnd = useRef(true);
  const [top, setTop] = useState(0);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || !follow || !atEnd.current) return;
    element.scrollTop = element.scrollHeight;
    setTop(element.scrollTop);
  }, [rows]);

  const onScroll = ({ currentTarget: element }: { currentTarget: HTMLElement }): void => {
    if (element.scrollTop !== top) atEnd.current = element.scrollHeight - element.scrollTop - element.clientHeight < rowHeight;
    setTop(element.scrollTop);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const element = scroller.current;
    const step = onChoose && arrow(event)?.y;
    if (!step || !isChosen || !element) return;
    const index = clamp(rows.findIndex(isChosen) + step, 0, rows.length - 1);
    const row = rows[index];
    if (row) onChoose(row);
    element.scrollTop = clamp(element.scrollTop, (index + 2) * rowHeight - element.clientHeight, index * rowHeight);
  };

  const count = Math.ceil((scroller.current?.clientHeight ?? innerHeight) / rowHeight) + 4;
  const first = clamp(Math.floor(top / rowHeight) - 2, 0, Math.max(0, rows.length - count));
  const gridTemplateColumns = columns.map((column) => column.width).join(" ");
  return (
    <div class="table" role={onChoose ? "grid" : "table"} aria-label={label} aria-rowcount={rows.length + 1} tabIndex={0} {...{ onScroll, onKeyDown }} ref={scroller}>
      <div role="row" class="head" style={{ gridTemplateColumns }}>
        {columns.map((column) => (
          <span role="columnheader" key={column.title} class={column.numeric ? "numeric" : ""}>
            {column.title}
          </span>
        ))}
      </div>
      {rows.length === 0 && <p class="hint">{empty}</p>}
      <div role="rowgroup" style={{ height: `${rows.length * rowHeight}px`, paddingTop: `${first * rowHeight}px` }}>
        {rows.slice(first, first + count).map((row, index) => (
          <div role="row" aria-rowindex={first + index + 2} aria-selected={isChosen?.(row)} class={rowClass?.(row)} style={{ gridTemplateColumns }} onClick={() => onChoose?.(row)}>
            {columns.map((column) => (
              <span role="cell" class={column.numeric ? "numeric" : ""}>
                {column.cell(row)}
              </span>
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}
