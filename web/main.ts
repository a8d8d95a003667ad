async function describeBanks(): Promise<string> {
  const response = await fetch('/v1/banks');
  if (!response.ok) throw new Error(`it answered ${response.status}`);
  const { items }: { items: { name: string }[] } = await response.json();
  return `The banks are ${new Intl.ListFormat('en').format(items.map(({ name }) => name))}.`;
}

const text = await describeBanks().catch((error: Error) => `The API is not available: ${error.message}.`);
document.getElementById('banks')?.replaceChildren(text);

export {};
