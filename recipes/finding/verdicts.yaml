# Model-written ratings and opening words of headlines, by language, for verdicts.py. Items are separated by "|".
# `neither` has the ratings that take no side, and then words that open a headline without rating it.
en:
  supported: >-
    True | Mostly true | Correct | Accurate | Confirmed | Verified | Real | Genuine | Authentic | Legit | Right | Factual |
    Largely correct | Essentially true | Checks out | This is true | That is right | It is accurate | Holds up | Proven |
    Yes, it happened | The video is real | The photo is authentic | The quote is genuine | The figure is correct |
    Not a hoax | Not fake | Supported by the evidence | This is correct, according to official figures |
    Yes. The ministry has confirmed it | Broadly right | True, with small caveats | The data bear this out
  refuted: >-
    False | Mostly false | Fake | Fake news | Hoax | Wrong | Incorrect | Untrue | Not true | Inaccurate | Misleading |
    Debunked | Fabricated | Made up | Myth | Bogus | Doctored | Manipulated | Altered photo | Edited video | Deepfake |
    AI-generated | Satire | Baseless | Unfounded | No evidence | Misinformation | Disinformation | Lie | Busted |
    Miscaptioned | Misrepresented | False context | Old video | Fake quote | Not correct | Not accurate | Not real |
    Partly false | Deceptive | Distorted | Flawed | This is not the case | It did not happen | He never said this |
    The photo is from another country | This footage is years old and unrelated | There is no such law |
    This is wrong. The real figure is far lower | No, the ministry has denied it | The image was made with AI |
    This comes from a parody site | The study shows nothing of the kind | Official data contradict this
  neither: >-
    Half true | Mixture | Mixed | Partly true | Missing context | Needs context | Unproven | Unverified | Unclear |
    Disputed | Too early to say | It is complicated | Cannot be verified | Outdated | Exaggerated | Explainer | Unrated |
    It depends on what is counted | Experts disagree | Research in progress | Breaking | Breaking news | Update | Exclusive |
    Fact check | Fact-check | Claim | The claim | Verdict | Rating | Analysis | Opinion | Editorial | Report | Study | Poll |
    Video | Photo | Watch | Live | Warning | Alert | Urgent | Scandal | Fraud trial | Murder | Crisis | Disaster | Police |
    Officials | Reuters | BBC News | CNN | Snopes | PolitiFact | Trump | Obama | Biden | Clinton | WHO | CDC | NASA | Covid-19 |
    Coronavirus | Climate change | Ukraine | Election 2020 | Results | Conclusion | Conclusions | Background | Methods |
    Objective | Findings | Summary | Abstract | Note | Source | Question | Answer | Q | A | Title | Author | Date | Example |
    He said | She added | The minister said | The post reads | Here is why | True or false | Fact or fiction | Myths and facts |
    Mar 3, 2019 ... Video | Jan 12, 2017 ... Claim | Read more | Related | Good news | Bad news | Tip | Review | Interview |
    Correction | Fake news law | The truth about vaccines | Real estate | Health | Politics | Shocking | Revealed | Rumor |
    Official | Evidence | Important | Error 404 | Death toll | Success story | Data | Press release | Viral video
es:
  supported: Verdadero | Cierto | Es verdad | Correcto | Confirmado | Real | Verdad | Mayormente cierto | El vídeo es auténtico | Sí, ocurrió
  refuted: >-
    Falso | Bulo | Engañoso | Mentira | No es cierto | Es falso | Manipulado | Montaje | Insostenible | Sátira | Sin pruebas |
    Noticia falsa | Incorrecto | Desinformación | Creado con IA | La foto es de otro país
  neither: >-
    Verdad a medias | Falta contexto | Discutible | Impreciso | Inverificable | Exagerado | Última hora | Vídeo | Alerta |
    Verificación | Opinión | Policía | Sánchez | Elecciones | Fuente | Escándalo | Estudio
pt:
  supported: Verdadeiro | Verdade | É verdade | Fato | Correto | Comprovado | Confirmado | O vídeo é real
  refuted: >-
    Falso | É falso | Enganoso | Boato | Mentira | Não é verdade | Montagem | Errado | Manipulado | Sátira | É fake |
    Não procede | A foto é antiga
  neither: >-
    Meia verdade | Falta contexto | Inconclusivo | Ainda é cedo para dizer | Urgente | Vídeo | Checagem | Atenção | Polícia |
    Lula | Saúde | Pesquisa | Denúncia
fr:
  supported: Vrai | C'est vrai | Plutôt vrai | Exact | Confirmé | Avéré | Authentique | La vidéo est réelle
  refuted: >-
    Faux | C'est faux | Plutôt faux | Trompeur | Intox | Infox | Canular | Inexact | Infondé | Photomontage | Détourné |
    Ce n'est pas vrai | Mensonger | Satire | Aucune preuve | Cette image date de 2015
  neither: >-
    À nuancer | Contexte manquant | En partie vrai | Invérifiable | Imprécis | Exagéré | Vidéo | Alerte | En direct | Enquête |
    Vrai ou faux | Macron | Santé | Exclusif | Vérification | Scandale
de:
  supported: Richtig | Wahr | Stimmt | Korrekt | Größtenteils richtig | Bestätigt | Zutreffend | Das Video ist echt
  refuted: >-
    Falsch | Stimmt nicht | Größtenteils falsch | Irreführend | Frei erfunden | Manipuliert | Fälschung | Unwahr | Lüge |
    Falschmeldung | Nicht richtig | Satire | Keine Belege | Das Foto ist alt
  neither: >-
    Teilweise richtig | Fehlender Kontext | Unklar | Umstritten | Übertrieben | Eilmeldung | Faktencheck | Polizei | Achtung |
    Studie | Kommentar | Merkel | Behauptung | Bewertung | Skandal
it:
  supported: Vero | È vero | Corretto | Confermato | Notizia vera | La foto è autentica
  refuted: Falso | Bufala | Fuorviante | Notizia falsa | Non è vero | Infondato | Immagine modificata | Satira | Inventato
  neither: Parzialmente vero | Contesto mancante | Impreciso | Non verificabile | Ultim'ora | Attenzione | Sondaggio | Roma
nl:
  supported: Waar | Klopt | Juist | Grotendeels waar | Bevestigd | Echt
  refuted: Onwaar | Klopt niet | Onjuist | Misleidend | Nep | Vals | Niet waar | Verzonnen | Ongefundeerd
  neither: Half waar | Context ontbreekt | Niet te checken | Onduidelijk | Politie | Onderzoek | Opinie | Let op
pl:
  supported: Prawda | To prawda | Prawdziwe | Potwierdzone | Zgodne z prawdą
  refuted: Fałsz | Nieprawda | Manipulacja | Kłamstwo | Wprowadza w błąd | Przerobione zdjęcie | To nie jest prawda
  neither: Półprawda | Brak kontekstu | Nieweryfikowalne | Pilne | Uwaga | Sondaż | Policja | Wywiad
ru:
  supported: Правда | Это правда | Верно | Большей частью правда | Подтверждено | Видео подлинное
  refuted: Ложь | Фейк | Неправда | Неверно | Заблуждение | Манипуляция | Подделка | Это не так | Вводит в заблуждение | Сатира
  neither: Полуправда | Не хватает контекста | Это не точно | Срочно | Видео | Путин | СМИ | Внимание | Эксперт | Проверка фактов
uk:
  supported: Правда | Це правда | Підтверджено | Достовірно
  refuted: Брехня | Фейк | Неправда | Маніпуляція | Фотофейк | Дезінформація
  neither: Напівправда | Без вердикту | Перебільшення | Терміново | Відео | Зеленський
tr:
  supported: Doğru | Gerçek | Doğrulandı | İddia doğru | Çoğunlukla doğru
  refuted: Yanlış | Yalan | Sahte | Yanıltıcı | Asılsız | Doğru değil | Montaj | Çarpıtma
  neither: Karma | Kısmen doğru | Belirsiz | Son dakika | İddia | Erdoğan | Uyarı | Analiz
ar:
  supported: صحيح | حقيقي | مؤكد | الخبر صحيح | دقيق | الفيديو حقيقي
  refuted: خطأ | زائف | كاذب | مضلل | غير صحيح | مفبرك | شائعة كاذبة | خاطئ | ساخر | لا أساس له | الصورة قديمة
  neither: صحيح جزئيا | سياق ناقص | غير مؤكد | عاجل | فيديو | تحذير | دراسة | مصر | الادعاء | تحقق
fa:
  supported: درست | صحیح است | واقعی | تایید شده
  refuted: نادرست | دروغ | جعلی | گمراه‌کننده | درست نیست
  neither: نیمه درست | غیرقابل بررسی | فوری | گزارش | ایران
he:
  supported: נכון | אמת | נכון ברובו | מאומת
  refuted: לא נכון | שקר | מטעה | מזויף
  neither: חצי נכון | לא ברור | דיווח | סקר
hi:
  supported: सच | सही | सत्य | दावा सही है | पुष्टि हुई
  refuted: गलत | ग़लत | झूठ | फर्जी | भ्रामक | असत्य | फ़ेक | दावा सही नहीं है | वीडियो पुराना है
  neither: आधा सच | संदर्भ नहीं | अपुष्ट | फैक्ट चेक | ब्रेकिंग | वीडियो | दावा | मोदी | दिल्ली
id:
  supported: Benar | Fakta | Sebagian besar benar | Terkonfirmasi | Asli
  refuted: Salah | Hoaks | Keliru | Menyesatkan | Palsu | Tidak benar | Sesat | Disinformasi
  neither: Sebagian benar | Belum terverifikasi | Cek fakta | Berita terkini | Polisi | Jokowi | Waspada
vi:
  supported: Đúng | Sự thật | Chính xác | Đã xác nhận
  refuted: Sai | Tin giả | Sai sự thật | Gây hiểu lầm | Không đúng
  neither: Đúng một phần | Chưa rõ | Tin nóng | Cảnh báo | Hà Nội
th:
  supported: จริง | ข่าวจริง | ถูกต้อง | ยืนยันแล้ว
  refuted: เท็จ | ข่าวปลอม | ไม่จริง | บิดเบือน | ทำให้เข้าใจผิด
  neither: จริงบางส่วน | ยังไม่ชัดเจน | ด่วน | เตือนภัย | ตำรวจ
zh:
  supported: 正确 | 正確 | 真实 | 属实 | 是真的 | 已证实
  refuted: 错误 | 錯誤 | 谣言 | 假的 | 不实 | 误导 | 虚假 | 伪造 | 不是真的
  neither: 部分属实 | 缺乏背景 | 尚无定论 | 快讯 | 事实核查 | 专家 | 警方 | 视频 | 独家
ja:
  supported: 正確 | 事実 | 本当 | ほぼ正確 | 正しい
  refuted: 誤り | 虚偽 | デマ | 不正確 | ミスリード | 根拠不明 | 事実ではない
  neither: 判定留保 | 一部は事実 | 速報 | ファクトチェック | 注意 | 動画
ko:
  supported: 사실 | 대체로 사실 | 맞다 | 확인됨
  refuted: 거짓 | 전혀 사실 아님 | 대체로 사실 아님 | 가짜 뉴스 | 조작
  neither: 절반의 사실 | 판단 유보 | 속보 | 팩트체크 | 단독
el:
  supported: Αλήθεια | Σωστό | Ισχύει | Επιβεβαιωμένο
  refuted: Ψευδές | Λάθος | Παραπληροφόρηση | Παραπλανητικό | Δεν ισχύει
  neither: Μισή αλήθεια | Λείπει θεματικό περιεχόμενο | Έκτακτο | Βίντεο | Έρευνα
sv:
  supported: Sant | Stämmer | Rätt | Bekräftat
  refuted: Falskt | Stämmer inte | Fel | Vilseledande | Påhittat
  neither: Delvis sant | Oklart | Just nu | Polisen | Debatt
cs:
  supported: Pravda | Je to pravda | Správně | Potvrzeno
  refuted: Nepravda | Lež | Zavádějící | Podvrh | Není to pravda
  neither: Neověřitelné | Chybí kontext | Průzkum | Pozor | Rozhovor
ro:
  supported: Adevărat | Corect | Confirmat | Este real
  refuted: Fals | Înșelător | Minciună | Trucat | Nu este adevărat
  neither: Parțial adevărat | Context lipsă | Ultima oră | Sondaj | Atenție
hu:
  supported: Igaz | Helyes | Megerősítve | Valódi
  refuted: Hamis | Nem igaz | Félrevezető | Álhír | Hazugság
  neither: Részben igaz | Hiányzó kontextus | Videó | Rendőrség | Figyelem
sr:
  supported: Istina | Tačno | Točno | Potvrđeno
  refuted: Neistina | Netačno | Lažna vijest | Obmanjujuće | Dezinformacija
  neither: Poluistina | Nedostaje kontekst | Upozorenje | Policija | Intervju
