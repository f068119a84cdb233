;;; Does in Emacs what a user would, and prints what they would see.  -*- lexical-binding: t -*-

(require 'gitmem)

;; Only its name matters to Eglot, and it does not come with Emacs.
(define-derived-mode markdown-mode text-mode "Markdown")
(add-to-list 'auto-mode-alist '("\\.md\\'" . markdown-mode))
(setq eglot-sync-connect 60
      eglot-confirm-server-edits nil
      native-comp-enable-subr-trampolines nil
      make-backup-files nil)

(defun visit (file text)
  (find-file (expand-file-name file command-line-default-directory))
  (unless (eglot-current-server)
    (apply #'eglot--connect (eglot--guess-contact)))
  (goto-char (point-min))
  (search-forward text))

(defun tell (what) (princ (format "%s\n" what)))

(visit "a.md" "[[po")
(let (shown)
  (eglot-hover-eldoc-function (lambda (text &rest _) (setq shown text)))
  (with-timeout (60) (while (not shown) (accept-process-output nil 0.05)))
  (tell (car (split-string shown "\n"))))

(xref-find-definitions "pool")
(tell (format "%s:%d" (buffer-name) (line-number-at-pos)))

(visit "a.md" "]]\n")
(insert "[[the p")
(completion-at-point)
(with-selected-window (get-buffer-window "*Completions*")
  (goto-char (point-min))
  (search-forward "The po")
  (choose-completion))
(visit "a.md" "]]\n")
(tell (buffer-substring (line-beginning-position) (line-end-position)))

(visit "a.md" "#Lim")
(eglot-rename "Caps")
(save-some-buffers t)

(visit "pool.md" "Twenty")
(cl-letf (((symbol-function 'read-string) (lambda (&rest _) "We use a proxy")))
  (eglot-execute (eglot-current-server)
                 (seq-find (lambda (one) (string-prefix-p "Retire" (plist-get one :title)))
                           (eglot-code-actions (point) (point)))))
(tell (and (string-search "reason: We use a proxy" (buffer-string)) "retired"))

(gitmem-move "db/connections")
(tell (buffer-name))
(eglot-shutdown (eglot-current-server) nil 60)
