"""The words of column names in other languages, put into English."""

import re

# Phrases come before the words that they hold.
_SPACED = {
    "published": "de publica(ci[oó]n|[cç][aã]o|tion)|di pubblicazione|публикации|публікації|veröffentlicht|النشر",
    "reply to": "(respuesta|resposta|réponse|risposta) [aà]|antwort auf|ответ на",
    "username": "nom d.utilisateur|(benutzer|nutzer|gebruikers)na+me?|ник(нейм)?|логин",
    "likes": "(mentions )?j.aime|me gusta|curtidas|gostos|gefällt( mir)?|mi piace|vind.ik.leuks?|polubie(nia|ń)"
    "|лайк(и|ов|ів)|нравится|вподобання|beğeni(ler)?|suka|disukai|thích|(ال)?[إا]عجاب(ات)?|لایک|पसंद|लाइक|👍|❤️?",
    "reactions": "reacci[oó]n(es)?|rea[cç][oõ]es|réactions|reaktionen|reazioni|реакци[ий]|(ال)?تفاعلات",
    "shares": "compartid[oa]s?|compartilhamentos|partilhas|partages|geteilt|condivisioni|gedeeld|udostępnie(nia|ń)"
    "|(репост|ретвит)(ы|и|ов|ів)|пересылки|поделились|paylaşım(lar)?|dibagikan|chia sẻ|(ال)?مشاركات|शेयर|🔁",
    "count": "n[uú]mero|cantidad|quantidade|anzahl|aantal|liczba|количество|кол-во|число|sayısı|jumlah|lượt|عدد|संख्या",
    "author": "auto(ra?|re|res)|auteur|verfasser(in)?|автора?|yazar|penulis|tác giả|(ال)?كاتب|نویسنده|लेखक",
    "sender": "remitente|remetente|expéditeur|absender|mittente|afzender|nadawca|отправитель|gönderen|pengirim"
    "|(ال)?مرسل",
    "user": "usu[aá]rio|utilizador|utilisateur|(be)?nutzer|utente|gebruiker|użytkownika?|пользовател[ья]|користувача?"
    "|kullanıcı|pengguna|người dùng|(ال)?مستخدم|کاربر|उपयोगकर्ता",
    "account": "cuenta|conta|compte|konto|аккаунта?|hesap|akun|tài khoản|(ال)?حساب",
    "profile": "perfil|profilo?|профиль",
    "channel": "[ck]anale?|канала?",
    "name": "nombre|nome?|naam|nazwa|имя|adı|nama|tên|(ال)?اسم|نام|नाम",
    "text": "text[eo]|testo|te?kst|teks|текст|metin|(ال)?نص|متن",
    "content": "contenido|conte[uú]do|contenu(to)?|inhalt|inhoud|treść|содержание|[iİ]çerik|isi|nội dung|(ال)?محتوى",
    "message": "mensaje|mensagem|nachricht|messaggio|bericht|wiadomość|сообщени[ея]|повідомлення|mesaj|pesan"
    "|(ال)?رسالة|پیام|संदेश",
    "comment": "coment[aá]rios?|commentaires?|kommentare?|comment[oi]|komentarze?|комментари(й|я|и|ев)|коментарі?"
    "|yorum(lar)?|komentar|bình luận|(ال)?تعليق(ات)?|टिप्पणी",
    "post": "publica(ci[oó]n|[cç][aã]o)|postagem|beitrags?|поста?|gönderi|(ال)?منشور|(ال)?تغريدة",
    "title": "t[ií]tulo|titre|titel|titolo|tytuł|заголовок|başlık|judul",
    "bio": "biograf[ií][ae]|biographie",
    "date": "fecha|datum|дата|tarihi?|tanggal|ngày|(ال)?تاريخ|दिनांक|तारीख",
    "time": "hora|heure|(uhr)?zeit|ora|tijd|godzina|время|saat|waktu|(ال)?وقت|समय",
    "link": "enlace|lien|ссылка|посилання|bağlantı|tautan|(ال)?رابط",
}
_UNSPACED = {
    "published": "(发布|發布|發佈)(?![人者])",
    "parent": "上级|父",
    "username": "用户名|用戶名|ユーザー名|사용자명",
    "likes": "点赞|點讚|按讚|获赞|いいね|좋아요|ถูกใจ",
    "shares": "转发|轉發|分享|リポスト|リツイート|シェア|공유|리트윗|แชร์",
    "count": "数量?|數量?|(?<![가-힣])수$|จำนวน",
    "author": "作者|(评论|发布|發布)[人者]|博主|投稿者|작성자|ผู้เขียน",
    "user": "用户|用戶|ユーザー|사용자|ผู้ใช้",
    "nickname": "昵称|暱稱|닉네임",
    "text": "正文|本文|文本|본문|ข้อความ",
    "content": "内容|內容|내용",
    "comment": "评论|評論|留言|コメント|댓글|ความคิดเห็น",
    "post": "微博|帖子|貼文|投稿|게시물",
    "title": "标题|標題|タイトル|제목",
    "bio": "个性签名|简介",
    "date": "日期|时间|時間|日時|날짜|작성일|วันที่",
    "link": "链接|連結|リンク|링크",
}
_ENGLISH = [*_SPACED, *_UNSPACED]
_FORMS = [*(rf"(?<!\w)(?:{words})(?!\w)" for words in _SPACED.values()), *_UNSPACED.values()]
_FOREIGN = re.compile("|".join(f"(?P<_{number}>{form})" for number, form in enumerate(_FORMS)), re.IGNORECASE)
_LINKING = re.compile(r"\b(d[aeiou]|de[lrs]|van|на)\b", re.IGNORECASE)
_JOINT = re.compile(r"_|(?<=[a-z])(?=[A-Z])")


def in_english(name: str) -> str:
    english, count = _FOREIGN.subn(lambda word: f" {_ENGLISH[int(str(word.lastgroup)[1:])]} ", _JOINT.sub(" ", name))
    return _LINKING.sub(" ", english) if count else name
