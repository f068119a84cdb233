-- Does in Neovim what a user would, and prints what they would see.

vim.cmd('filetype on')
vim.lsp.enable('gitmem')
local seen = {}

local function await(what, condition)
  assert(vim.wait(60000, condition, 20), 'never happened: ' .. what)
end

local function open(file, line, column)
  vim.cmd.edit(file)
  await('attaching', function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
  vim.api.nvim_win_set_cursor(0, { line, column })
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
end

open('a.md', 1, 8)
vim.lsp.buf.hover()
await('hover', function() return vim.b.lsp_floating_preview ~= nil end)
seen.hover = text(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))

vim.lsp.buf.definition()
await('goto', function() return vim.fn.expand('%:t') ~= 'a.md' end)
seen.jumped = { vim.fn.expand('%:t'), vim.fn.getline('.') }

open('a.md', 1, 0)
vim.api.nvim_buf_set_lines(0, 1, 1, false, { '語 [[the p]]' })
await('a diagnostic', function() return #vim.diagnostic.get(0) > 0 end)
seen.diagnostic = vim.diagnostic.get(0)[1].message
vim.api.nvim_win_set_cursor(0, { 2, 11 })
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
local offered = client:request_sync('textDocument/completion', place, 60000, 0).result.items
vim.lsp.util.apply_text_edits({ offered[1].textEdit }, vim.fn.bufnr(), client.offset_encoding)
seen.completed = vim.fn.getline(2)

vim.api.nvim_win_set_cursor(0, { 1, 8 })
vim.lsp.buf.rename('db/connections')
await('rename', function() return vim.uv.fs_stat('db/connections.md') ~= nil end)
vim.cmd('silent wall')

open('db/connections.md', 1, 0)
client:request_sync('workspace/symbol', { query = '' }, 60000) -- The server has caught up.
vim.api.nvim_buf_set_lines(0, -1, -1, false, { 'Ten now.' })
vim.cmd('silent write')
vim.ui.input = function(_, answer) answer('We use a proxy') end
vim.lsp.buf.code_action({ apply = true, filter = function(one) return one.title:match('^Commit') end })
await('commit', function() return vim.fn.system('git status --porcelain') == '' end)
vim.lsp.buf.code_action({ apply = true, filter = function(one) return one.title:match('^Retire') end })
await('retire', function() return text(0):find('retired:') ~= nil end)

open('app.py', 1, 0)
seen.renames_code = #vim.lsp.get_clients({ bufnr = 0, method = 'textDocument/rename' }) > 0

io.stdout:write(vim.json.encode(seen))
