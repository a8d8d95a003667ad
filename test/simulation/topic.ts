/** SNS, which now and then turns an entry down under HTTP 200. */
export function createTopic({ chance, weather }) {
  const eventIds = new Set();
  async function publish({ PublishBatchRequestEntries: entries }) {
    const refused = weather.strikes('partly failed send') ? chance.oneOf(entries) : undefined;
    for (const entry of entries) if (entry !== refused) eventIds.add(JSON.parse(entry.Message).id);
    return { Failed: refused ? [{ Id: refused.Id, Code: 'InternalError' }] : [] };
  }
  return {
    hasAccepted: (eventId) => eventIds.has(eventId),
    clientFor: (call) => ({ send: ({ input }) => call('PublishBatch', () => publish(input)) }),
  };
}
