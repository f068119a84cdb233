-- For Neovim 0.11 and later. Save it as ~/.config/nvim/lsp/gitmem.lua, and put
-- vim.lsp.enable('gitmem') in init.lua.

local function run(command, ctx)
  local client = assert(vim.lsp.get_client_by_id(ctx.client_id))
  local params = { command = command.command, arguments = command.arguments }
  client:request('workspace/executeCommand', params, function(err)
    if err then
      vim.notify(err.message, vim.log.levels.ERROR)
    end
    vim.cmd.checktime() -- The command may have changed a file that is open.
  end, ctx.bufnr)
end

local function asking(prompt, key)
  return function(command, ctx)
    vim.ui.input({ prompt = prompt }, function(answer)
      if answer then
        command = vim.deepcopy(command)
        command.arguments[1][key] = answer ~= '' and answer or nil
        run(command, ctx)
      end
    end)
  end
end

local function list_backlinks(command, ctx)
  local client = assert(vim.lsp.get_client_by_id(ctx.client_id))
  local params = { command = command.command, arguments = command.arguments }
  client:request('workspace/executeCommand', params, function(_, locations)
    local items = vim.lsp.util.locations_to_items(locations or {}, client.offset_encoding)
    vim.fn.setqflist({}, ' ', { title = 'Backlinks', items = items })
    vim.cmd.cwindow()
  end, ctx.bufnr)
end

return {
  cmd = { 'gitmem', 'lsp' },
  -- One server for files of every type: it finds each file's store itself.
  root_dir = function(bufnr, on_dir)
    if vim.api.nvim_buf_get_name(bufnr) ~= '' then
      on_dir(vim.fn.getcwd(-1, -1))
    end
  end,
  -- Or every rename in code would end with gitmem's "Nothing to rename".
  on_init = function(client)
    local supports = client.supports_method
    function client:supports_method(method, bufnr)
      local is_markdown = vim.bo[type(bufnr) == 'number' and bufnr or 0].filetype == 'markdown'
      return (is_markdown or method ~= 'textDocument/rename') and supports(self, method, bufnr)
    end
  end,
  on_attach = function(client, bufnr)
    vim.api.nvim_buf_create_user_command(bufnr, 'GitmemDaily', function(given)
      local request = { uri = vim.uri_from_bufnr(bufnr), day = given.args ~= '' and given.args or nil }
      run({ command = 'gitmem.daily', arguments = { request } }, { client_id = client.id, bufnr = bufnr })
    end, { nargs = '*', desc = "Open a day's note" })
  end,
  settings = { gitmem = { autoCommit = true } },
  commands = {
    ['gitmem.accept'] = run,
    ['gitmem.restore'] = run,
    ['gitmem.backlinks'] = list_backlinks,
    ['gitmem.commit'] = asking('Why this change? ', 'reason'),
    ['gitmem.retire'] = asking('Why is it no longer true? ', 'reason'),
    ['gitmem.remember'] = asking('Remember about this code: ', 'text'),
  },
}
