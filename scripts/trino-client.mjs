const sessionHeaders = {
  'X-Trino-User': 'rowrex',
  'X-Trino-Catalog': 'memory',
  'X-Trino-Schema': 'default',
  'X-Trino-Time-Zone': 'UTC',
  'X-Trino-Client-Capabilities': 'PARAMETRIC_DATETIME',
};

/**
 * Gives `{ columns: [{ name, type }], rows }`, or `{ error: { errorName, message } }`.
 * @param {string} url @param {string} sql @param {Record<string, string>} [moreHeaders]
 */
export async function askTrino(url, sql, moreHeaders = {}) {
  const headers = { ...sessionHeaders, ...moreHeaders };
  let page = await (await fetch(`${url}/v1/statement`, { method: 'POST', headers, body: sql })).json();
  const rows = [];
  for (;;) {
    if (page.error) return { error: page.error };
    for (const row of page.data ?? []) rows.push(row);
    if (!page.nextUri) return { columns: page.columns ?? [], rows };
    page = await (await fetch(page.nextUri, { headers })).json();
  }
}
