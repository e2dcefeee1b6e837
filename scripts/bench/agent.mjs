// The agent for `run`: answers each call of its one tool until the model stops calling it.
const tools = [{ type: 'function', function: { name: 'look_up', parameters: { type: 'object', properties: {} } } }];
const messages = [{ role: 'user', content: 'Start.' }];

for (;;) {
  const body = JSON.stringify({ model: 'gpt-5', tools, messages });
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, { method: 'POST', body });
  const [{ message }] = (await response.json()).choices;
  if (!message.tool_calls) break;
  messages.push(message, { role: 'tool', tool_call_id: message.tool_calls[0].id, content: 'In stock. '.repeat(100) });
}
