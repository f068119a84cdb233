;;; gitmem.el --- gitmem's language server for Eglot  -*- lexical-binding: t -*-

;;; Commentary:

;; Put this file on `load-path', and in your init file:
;;
;;   (require 'gitmem)
;;   (add-hook 'markdown-mode-hook #'eglot-ensure)

;;; Code:

(require 'eglot)

(defclass gitmem-server (eglot-lsp-server) ()
  :documentation "The language server of gitmem.")

(add-to-list 'eglot-server-programs
             '((markdown-mode gfm-mode markdown-ts-mode) . (gitmem-server "gitmem" "lsp")))

(defconst gitmem--questions
  '(("gitmem.commit" :reason "Why this change? ")
    ("gitmem.retire" :reason "Why is it no longer true? ")
    ("gitmem.remember" :text "Remember about this code: "))
  "For each command that takes words from the user: its argument, and the prompt.")

(defun gitmem--run (server command arguments)
  "Have SERVER run COMMAND with ARGUMENTS, and read again the files that it changed."
  (prog1 (jsonrpc-request server :workspace/executeCommand
                          (list :command command :arguments (vector arguments))
                          :timeout 60)
    (dolist (buffer (eglot--managed-buffers server))
      (with-current-buffer buffer
        (when (and (not (buffer-modified-p))
                   (file-exists-p buffer-file-name)
                   (not (verify-visited-file-modtime)))
          (revert-buffer t t t))))))

(cl-defmethod eglot-execute ((server gitmem-server) action)
  "Ask for the words that ACTION takes, and have SERVER run it."
  (let* ((inner (plist-get action :command))
         (command (if (stringp inner) action inner)))
    (if (null command)
        (cl-call-next-method)
      (pcase-let* ((name (plist-get command :command))
                   (`(,key ,prompt) (cdr (assoc name gitmem--questions)))
                   (answer (if key (read-string prompt) "")))
        (gitmem--run server name
                     (append (unless (string-empty-p answer) (list key answer))
                             (elt (plist-get command :arguments) 0)))))))

(defun gitmem-move (name)
  "Give this memory the id NAME, and rewrite the links to it.
`eglot-rename' renames headings and tags, but cannot move a file."
  (interactive "sNew name: ")
  (let* ((buffer (current-buffer))
         (result (gitmem--run (eglot--current-server-or-lose) "gitmem.move"
                              (list :uri (eglot-path-to-uri buffer-file-name) :name name))))
    (when (eq (plist-get result :changed) t)
      (find-file (eglot-uri-to-path (plist-get result :uri)))
      (kill-buffer buffer))))

(provide 'gitmem)
;;; gitmem.el ends here
