#ifndef NADIR_COMPAT_EMBED_H
#define NADIR_COMPAT_EMBED_H

/* Defines `const char name[]` as the file's text. The path counts from the top of the sources. */
#define EMBED_TEXT_FILE(name, path)                                                    \
    __asm__(".pushsection .rodata\n.global " #name "\n.hidden " #name "\n" #name ":\n" \
            ".incbin \"" path "\"\n.byte 0\n.popsection")

#endif
